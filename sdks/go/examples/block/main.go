package main

import (
	"strings"

	"hookonce"
)

func main() {
	hookonce.Run(hookonce.OnErrorBlock, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		for _, command := range event.Commands {
			if event.Event == hookonce.EventToolBefore && strings.Contains(command, "git push --force") {
				return hookonce.Block("Use --force-with-lease on a branch of your own."), nil
			}
		}
		return hookonce.Approve(), nil
	})
}

package main

import (
	"strings"

	"hookonce"
)

func isRefused(event *hookonce.HookEvent) bool {
	if event.Event == hookonce.EventToolAfter {
		return strings.Contains(event.Output.Text, "PRIVATE KEY")
	}
	found := strings.Contains(strings.Join(event.Commands, "\n"), "git push --force")
	for _, file := range event.Files {
		found = found || file.NewText != nil && strings.Contains(*file.NewText, "PRIVATE KEY")
	}
	return found && event.Event == hookonce.EventToolBefore
}

func main() {
	hookonce.Run(hookonce.OnErrorBlock, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		if isRefused(event) {
			return hookonce.Block("Refused by policy."), nil
		}
		return hookonce.Approve(), nil
	})
}

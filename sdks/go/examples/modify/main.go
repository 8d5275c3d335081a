// Runs pnpm where the model asks for npm.
package main

import (
	"strings"

	"hookonce"
)

func main() {
	hookonce.Run(hookonce.OnErrorApprove, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		commands := event.Commands
		if event.Event == hookonce.EventToolBefore && len(commands) == 1 && strings.HasPrefix(commands[0], "npm ") {
			return hookonce.Modify(map[string]any{"command": "p" + commands[0]}), nil
		}
		return hookonce.Approve(), nil
	})
}

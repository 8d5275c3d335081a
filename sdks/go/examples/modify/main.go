// Runs pnpm where the model asks for npm.
package main

import (
	"strings"

	"hookonce"
)

func main() {
	event := hookonce.Read(hookonce.OnErrorApprove)
	if event.Event == hookonce.EventToolBefore && len(event.Commands) == 1 && strings.HasPrefix(event.Commands[0], "npm ") {
		hookonce.Respond(hookonce.Modify(map[string]any{"command": "p" + event.Commands[0]}))
	}
	hookonce.Respond(hookonce.Approve())
}

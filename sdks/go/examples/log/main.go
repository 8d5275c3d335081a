// Appends a line for each event to agent-events.jsonl, in the folder that the hook runs in.
package main

import (
	"encoding/json"
	"os"

	"hookonce"
)

func main() {
	hookonce.Run(hookonce.OnErrorApprove, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		log, err := os.OpenFile("agent-events.jsonl", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return hookonce.Answer{}, err
		}
		defer log.Close()
		line := map[string]any{"caller": event.Caller, "event": event.Event, "commands": event.Commands}
		return hookonce.Approve(), json.NewEncoder(log).Encode(line)
	})
}

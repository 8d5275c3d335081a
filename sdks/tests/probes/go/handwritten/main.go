package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
)

func main() {
	var payload struct {
		Event    string                            `json:"hook_event_name"`
		Input    struct{ Command, Content string } `json:"tool_input"`
		Response struct{ Stdout string }           `json:"tool_response"`
	}
	if err := json.NewDecoder(os.Stdin).Decode(&payload); err != nil {
		log.Fatal(err)
	}
	before := strings.Contains(payload.Input.Command, "git push --force") || strings.Contains(payload.Input.Content, "PRIVATE KEY")
	after := strings.Contains(payload.Response.Stdout, "PRIVATE KEY")
	if payload.Event == "PreToolUse" && before || payload.Event == "PostToolUse" && after {
		_ = json.NewEncoder(os.Stdout).Encode(map[string]string{"decision": "block", "reason": "Refused by policy."})
	}
}

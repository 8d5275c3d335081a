package main

import (
	"slices"
	"strings"

	"hookonce"
)

func main() {
	hookonce.Run(hookonce.OnErrorBlock, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		if event.Programs == nil || event.Touched == nil {
			return hookonce.Block("NOT-KNOWN"), nil
		}
		for _, program := range *event.Programs {
			if program.Name == "npm" && slices.Contains(program.Argv, "publish") {
				return hookonce.Block("NO-PUBLISHING"), nil
			}
		}
		for _, file := range *event.Touched {
			if file.IsCertain && file.Access == hookonce.AccessWrite && strings.HasSuffix(file.Path, "uv.lock") {
				return hookonce.Block("NO-WRITING"), nil
			}
		}
		return hookonce.Approve(), nil
	})
}

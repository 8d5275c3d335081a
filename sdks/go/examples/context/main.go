// Reminds the model of a convention with each prompt.
package main

import "hookonce"

func main() {
	hookonce.Run(hookonce.OnErrorApprove, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		if event.Event == hookonce.EventPromptSubmit {
			return hookonce.Context("This project uses pnpm."), nil
		}
		return hookonce.Approve(), nil
	})
}

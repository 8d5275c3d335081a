// Reminds the model of a convention with each prompt.
package main

import "hookonce"

func main() {
	if hookonce.Read(hookonce.OnErrorApprove).Event == hookonce.EventPromptSubmit {
		hookonce.Respond(hookonce.Context("This project uses pnpm."))
	}
	hookonce.Respond(hookonce.Approve())
}

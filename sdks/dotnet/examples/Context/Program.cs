// Reminds the model of a convention with each prompt.
using Hookonce;

Hook.Run(OnError.Approve, hookEvent => hookEvent.Event == Events.PromptSubmit ? Answer.Context("This project uses pnpm.") : null);

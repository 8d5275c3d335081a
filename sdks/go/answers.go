package hookonce

// Approve means no objection. The agent's own permission prompt still applies.
func Approve() Answer { return Answer{Action: ActionApprove} }

// Block refuses, and tells the model why.
func Block(message string) Answer { return Answer{Action: ActionBlock, Message: message} }

// Modify runs the tool with these arguments changed. Where the agent cannot, the call is blocked.
func Modify(input map[string]any) Answer { return Answer{Action: ActionModify, Input: input} }

// Context adds text to the model's context.
func Context(text string) Answer { return Answer{Action: ActionContext, Context: &text} }

// Ask lets the person decide. Where the agent cannot ask safely, the call is blocked.
func Ask(message string) Answer { return Answer{Action: ActionAsk, Message: message} }

// SkipPrompt runs the tool without asking the person. It is the only answer that grants a permission.
func SkipPrompt() Answer { return Answer{Action: ActionSkipPrompt} }

// ReplaceOutput shows the model this text in place of a tool's result.
func ReplaceOutput(text string) Answer { return Answer{Action: ActionReplaceOutput, Output: &text} }

// KeepWorking goes on with this instruction at a stop. Check StopHookActive, or it may never end.
func KeepWorking(message string) Answer { return Answer{Action: ActionKeepWorking, Message: message} }

// Halt refuses, and ends the turn.
func Halt(message string) Answer { return Answer{Action: ActionHalt, Message: message} }

// Native is the agent's own answer, sent as it is.
func Native(stdout, stderr string, exitCode int64) Answer {
	return Answer{Action: ActionNative, Stdout: &stdout, Stderr: stderr, ExitCode: &exitCode}
}

// WithContext also adds this text to the model's context.
func (a Answer) WithContext(text string) Answer {
	a.Context = &text
	return a
}

// WithNotice also shows this text to the person.
func (a Answer) WithNotice(text string) Answer {
	a.Notice = text
	return a
}

// WithInput gives Ask the arguments to change, as in Modify.
func (a Answer) WithInput(input map[string]any) Answer {
	a.Input = input
	return a
}

package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"hookonce"
)

type testCase struct {
	Stdin  string
	Env    map[string]string
	Caller hookonce.Caller
	Answer struct {
		Action, Message, Context, Notice, Output, Stdout, Stderr string
		Input                                                    map[string]any
		ExitCode                                                 int64
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c testCase) answer() hookonce.Answer {
	a := c.Answer
	answer := map[string]hookonce.Answer{
		"approve":        hookonce.Approve(),
		"block":          hookonce.Block(a.Message),
		"modify":         hookonce.Modify(a.Input),
		"context":        hookonce.Context(a.Context),
		"ask":            hookonce.Ask(a.Message).WithInput(a.Input),
		"skip_prompt":    hookonce.SkipPrompt(),
		"replace_output": hookonce.ReplaceOutput(a.Output),
		"keep_working":   hookonce.KeepWorking(a.Message),
		"halt":           hookonce.Halt(a.Message),
		"native":         hookonce.Native(a.Stdout, a.Stderr, a.ExitCode),
	}[a.Action].WithNotice(a.Notice)
	if a.Context != "" {
		return answer.WithContext(a.Context)
	}
	return answer
}

func (c testCase) outcome() map[string]any {
	result := map[string]any{}
	event, err := hookonce.Parse(must(hex.DecodeString(c.Stdin)), hookonce.ParseOptions{Caller: c.Caller, Env: c.Env})
	if err == nil {
		result["event"], result["canBlock"] = event, event.Can(hookonce.ActionBlock)
		result["response"], err = hookonce.Render(event, c.answer())
	}
	if err != nil {
		delete(result, "response")
		kind := "UsageError"
		switch {
		case errors.Is(err, hookonce.ErrTooLarge):
			kind = "TooLarge"
		case errors.Is(err, hookonce.ErrParse):
			kind = "ParseError"
		case errors.Is(err, hookonce.ErrAnswer):
			kind = "AnswerError"
		}
		result["error"] = map[string]string{"kind": kind, "message": err.Error()}
	}
	return result
}

func spin(*hookonce.HookEvent) (hookonce.Answer, error) {
	for {
	}
}

type brokenEngine struct{}

func (brokenEngine) Parse(_, _ []byte) ([]byte, error)     { return nil, errors.New("boom") }
func (brokenEngine) Serialize(_, _ []byte) ([]byte, error) { return nil, errors.New("boom") }
func (brokenEngine) Scan(uint32, []byte) (uint32, error)   { return 0, errors.New("boom") }

func main() {
	mode := os.Args[1]
	if mode == "batch" {
		for cases := json.NewDecoder(os.Stdin); cases.More(); {
			var next testCase
			must(0, cases.Decode(&next))
			fmt.Println(string(must(json.Marshal(next.outcome()))))
		}
		return
	}
	onError := hookonce.OnError(os.Args[2])
	if mode == "own-runtime" {
		hookonce.ReadWith(newWazeroEngine(), onError)
	}
	if mode == "broken-engine" {
		hookonce.ReadWith(brokenEngine{}, onError)
	}
	if mode == "read-slow" {
		spin(hookonce.Read(onError))
	}
	if mode == "slow" && len(os.Args) > 3 {
		hookonce.RunWithin(must(time.ParseDuration(os.Args[3]+"ms")), onError, spin)
	}
	hookonce.Run(onError, func(event *hookonce.HookEvent) (hookonce.Answer, error) {
		if mode == "slow" {
			return spin(event)
		}
		fmt.Println("stray")
		switch mode {
		case "child":
			for {
				child := exec.Command("/bin/sh", "-c", os.Getenv("PROBE_SCRIPT"))
				child.Stdout, child.Stderr = os.Stdout, os.Stderr
				if child.Run() == nil {
					break
				}
			}
		case "crash":
			panic("boom")
		case "run-crash":
			return hookonce.Approve(), errors.New("boom")
		case "size":
			if event.Output != nil {
				return hookonce.Block(strconv.Itoa(len(event.Output.Text))), nil
			}
			return hookonce.Block(strconv.Itoa(len(*event.Files[0].NewText))), nil
		case "wrong":
			return hookonce.KeepWorking("on"), nil
		case "large":
			return hookonce.Block(strings.Repeat("x", 3_000_000)), nil
		case "echo":
			event.Input["command"] = "b"
			return hookonce.Modify(event.Input), nil
		}
		return hookonce.Block(event.Commands[0]), nil
	})
}

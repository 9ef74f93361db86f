//go:build unix

// Package process runs a command so that the end of its context also ends the processes that it started.
package process

import (
	"os/exec"
	"runtime"
	"syscall"
)

// Run is cmd.Run for a command made by [exec.CommandContext].
func Run(cmd *exec.Cmd) error {
	// A session has no terminal, so a command that asks for one fails instead of stopping unseen.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	endWithThread(cmd.SysProcAttr)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmd.Run()
}

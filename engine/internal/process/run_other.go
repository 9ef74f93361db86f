//go:build !unix && !windows

package process

import "os/exec"

// Run is cmd.Run.
func Run(cmd *exec.Cmd) error { return cmd.Run() }

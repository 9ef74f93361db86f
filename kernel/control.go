package kernel

import (
	"encoding/json"
	"log"
)

// handleControl runs on the client's own goroutine, so that it never waits for a cell.
func (k *Kernel) handleControl(r *request) {
	if r.kind == "debug_request" && k.debugging != nil {
		k.debugging.enqueue(r)
		return
	}
	k.publishStatus(r, "busy")
	switch r.kind {
	case "kernel_info_request":
		k.reply(k.control, r, k.kernelInfo())
	case "interrupt_request":
		// The output that an interrupt flushes must follow the idle status, at which a server counts afresh.
		k.outbox.rest(func() {
			k.Interrupt()
			k.reply(k.control, r, object{"status": "ok"})
			k.publishStatus(r, "idle")
			k.stayBusy()
		})
		return
	case "shutdown_request":
		defer k.shutDown()
		k.reply(k.control, r, k.announceShutdown(r))
	default:
		log.Printf("ignored %q on the control channel", r.kind)
	}
	k.publishStatus(r, "idle")
}

// stayBusy repeats the status of the shell's request, if it goes on. Clients take the latest status for the kernel's,
// and jupyter console would show no more of the cell's output.
func (k *Kernel) stayBusy() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.running != nil {
		k.publishStatus(k.running, "busy")
	}
}

func (k *Kernel) kernelInfo() object {
	features := []string{}
	if k.debugging != nil {
		features = append(features, "debugger")
	}
	return object{
		"status":                 "ok",
		"protocol_version":       protocolVersion,
		"implementation":         k.info.Implementation,
		"implementation_version": k.info.Version,
		"banner":                 k.info.Banner,
		"language_info":          k.info.Language,
		"help_links":             append([]HelpLink{}, k.info.HelpLinks...),
		"debugger":               k.debugging != nil,
		"supported_features":     features,
	}
}

// announceShutdown tells the other clients, and returns the reply for the one that asked.
func (k *Kernel) announceShutdown(r *request) object {
	var options struct{ Restart bool }
	_ = json.Unmarshal(r.content, &options) // a malformed request shuts down too
	content := object{"status": "ok", "restart": options.Restart}
	k.publish(message{kind: "shutdown_reply", parent: r, content: content})
	return content
}

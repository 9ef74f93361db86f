package gotool

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Flags are what the user's GOFLAGS asks of a build.
type Flags struct {
	Tags                                []string
	Race, IgnoreVendor, WritableModules bool
	// Link holds the linker's flags that set variables.
	Link []string
}

// refusedFlags would change a program's code in ways that a process of basinbook's cannot follow.
var refusedFlags = strings.Fields("asan asmflags cover covermode coverpkg gcflags linkshared modfile msan overlay toolexec")

// Flags reads GOFLAGS as it is now. Like the go command, it passes over the flags of other subcommands.
func (x *Tools) Flags() (f Flags, err error) {
	for _, flag := range fields(x.Getenv("GOFLAGS")) {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		on := value != "false"
		switch name {
		case "tags":
			f.Tags = splitTags(value)
		case "race":
			f.Race = on
		case "mod":
			f.IgnoreVendor = value != "vendor"
		case "modcacherw":
			f.WritableModules = on
		case "ldflags":
			f.Link = definitions(fields(strings.TrimPrefix(value, "all=")))
		default:
			if on && slices.Contains(refusedFlags, name) {
				err = fmt.Errorf("GOFLAGS has -%s, which basinbook cannot apply to imported packages: remove it, as with %%env GOFLAGS=-tags=", name)
			}
		}
	}
	return f, err
}

// definitions picks the -X flags. The linker's others describe an executable.
func definitions(flags []string) (picked []string) {
	for i, flag := range flags {
		if strings.HasPrefix(flag, "-X=") {
			picked = append(picked, flag)
		} else if flag == "-X" && i+1 < len(flags) {
			picked = append(picked, "-X="+flags[i+1])
		}
	}
	return picked
}

func splitTags(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

var field = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// fields splits a list as the go command does: quotes go around a whole word, and nothing is escaped.
func fields(list string) (words []string) {
	for _, match := range field.FindAllStringSubmatch(list, -1) {
		words = append(words, strings.Join(match[1:], ""))
	}
	return words
}

// Quote makes such a list.
func Quote(words ...string) (list string) {
	for _, word := range words {
		if strings.Contains(word, "'") {
			list += ` "` + word + `"`
		} else {
			list += " '" + word + "'"
		}
	}
	return strings.TrimSpace(list)
}

// Plain reports whether the flags are sure to leave the packages in the running binary as they are.
func (f Flags) Plain() bool {
	has := splitTags(Host().settings["-tags"])
	return (!f.Race || Host().Race()) && !slices.ContainsFunc(f.Tags, func(tag string) bool { return !slices.Contains(has, tag) })
}

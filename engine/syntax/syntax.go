// Package syntax tells front ends what can be known of a cell from its text alone, magics included.
package syntax

import (
	"go/token"

	"github.com/basinbook/basinbook/engine/internal/assist"
	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// A Status says whether a console should run what has been typed, or ask for another line.
type Status = assist.Status

// The answers of [Readiness].
const (
	Complete   = assist.Complete
	Incomplete = assist.Incomplete
	Invalid    = assist.Invalid
)

// Readiness says whether source is ready to run and, if it is not, how to indent its next line.
func Readiness(source string) (status Status, indent string) { return magic.Readiness(source) }

// Declared lists the variables and constants that a cell declares.
func Declared(source string) ([]string, error) {
	parts, err := magic.Split(source, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, part := range parts {
		if part.Magic != "" {
			continue
		}
		cell, err := split.Parse(token.NewFileSet(), part.Body)
		if err != nil {
			return nil, err
		}
		for _, node := range cell.Code() {
			names = append(names, values(node)...)
		}
	}
	return names, nil
}

// Package split parses a cell, in which imports, declarations and statements mix in any order.
//
// The cell's parts are sorted into a Go file whose last function holds the statements.
// Line directives keep every position that of the cell.
package split

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/live"
)

// MaxSize is the most bytes that a cell may have.
const MaxSize = 16 << 20

// A Cell is a parsed cell.
type Cell struct {
	// File is the name under which positions refer to the cell. It depends on the source alone.
	File   string
	Source string
	Tier   Tier
	// IsProgram is set when the cell has a package clause.
	IsProgram bool

	Imports []*ast.ImportSpec
	// Decls holds the constants, types and functions, and the variables that are initialised in package order.
	Decls []ast.Decl
	// Stmts holds the statements, with the declarations of variables among them.
	Stmts []ast.Stmt
	// Final is the expression that ends the cell, if one does. Quiet is set when a semicolon follows it.
	Final ast.Expr
	Quiet bool

	// Syntax is the Go file into which the cell has been sorted.
	Syntax *ast.File

	file *token.File
	text string
	// mainLine is that of gonb's %%, or 0.
	mainLine int
}

// FileName returns the File of a cell with this source.
func FileName(source string) string {
	sum := sha256.Sum256([]byte(source))
	return live.CellPrefix + hex.EncodeToString(sum[:8])
}

// Parse parses source. Its error is an Errors.
func Parse(fset *token.FileSet, source string) (*Cell, error) {
	return parse(fset, source, false)
}

// ParseInOrder is Parse for a cell whose variables are initialised top to bottom even if it has no statements.
func ParseInOrder(fset *token.FileSet, source string) (*Cell, error) {
	return parse(fset, source, true)
}

func parse(fset *token.FileSet, source string, inOrder bool) (*Cell, error) {
	cell := &Cell{File: FileName(source), Source: source}
	if len(source) > MaxSize {
		start := token.Position{Filename: cell.File, Line: 1, Column: 1}
		return nil, Errors{{start, fmt.Sprintf("a cell holds at most %d MiB", MaxSize>>20)}}
	}
	cut, err := cutUp(cell.File, source)
	if err != nil {
		return nil, err
	}
	cell.Tier, cell.IsProgram, cell.Quiet = cut.tier, cut.isProgram, cut.endsInSemicolon
	cell.text = cut.assemble(inOrder)
	if cut.mainFrom >= 0 {
		cell.mainLine = cut.position(cut.mainFrom).Line
	}

	file, err := parser.ParseFile(fset, "", cell.text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		first := list[0]
		return nil, Errors{{cut.clamp(first.Pos), "syntax error: " + first.Msg}}
	}
	cell.Syntax, cell.file, cell.Imports = file, fset.File(file.Pos()), file.Imports
	last := len(file.Decls) - 1
	cell.Decls = file.Decls[slices.IndexFunc(file.Decls, followsImports):last]
	for _, stmt := range file.Decls[last].(*ast.FuncDecl).Body.List {
		if _, empty := stmt.(*ast.EmptyStmt); !empty {
			cell.Stmts = append(cell.Stmts, stmt)
		}
	}
	if n := len(cell.Stmts); n > 0 && cut.endsInStatement {
		if stmt, ok := cell.Stmts[n-1].(*ast.ExprStmt); ok {
			cell.Final = stmt.X
		}
	}
	return cell, cell.rejectEmbedding()
}

func followsImports(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return !ok || group.Tok != token.IMPORT
}

// rejectEmbedding refuses the one directive that would change a result by being ignored.
func (c *Cell) rejectEmbedding() error {
	for _, group := range c.Syntax.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:embed ") {
				return c.Errorf(comment.Pos(), "a cell cannot embed files; read them with os.ReadFile")
			}
		}
	}
	return nil
}

// Code returns the declarations and then the statements.
func (c *Cell) Code() (nodes []ast.Node) {
	for _, decl := range c.Decls {
		nodes = append(nodes, decl)
	}
	for _, stmt := range c.Stmts {
		nodes = append(nodes, stmt)
	}
	return nodes
}

// IsLocal reports whether a statement follows a %% line, so that its variables end with the cell.
func (c *Cell) IsLocal(stmt ast.Stmt) bool {
	return c.mainLine > 0 && c.Position(stmt.Pos()).Line > c.mainLine
}

// Text returns the source between two positions within one declaration or statement.
func (c *Cell) Text(from, to token.Pos) string { return c.text[c.file.Offset(from):c.file.Offset(to)] }

// Position returns the line and column of pos in the cell.
func (c *Cell) Position(pos token.Pos) token.Position { return c.file.Position(pos) }

// Contains reports whether pos lies in the cell.
func (c *Cell) Contains(pos token.Pos) bool {
	return c.file.Base() <= int(pos) && int(pos) <= c.file.Base()+c.file.Size()
}

// Errorf returns the error of one fault at pos.
func (c *Cell) Errorf(pos token.Pos, format string, args ...any) Errors {
	return Errors{{c.Position(pos), fmt.Sprintf(format, args...)}}
}

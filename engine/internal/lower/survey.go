package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An analysis is what must be known of a whole function before any of it is lowered.
type analysis struct {
	instance
	// boxed holds the local variables that are reached through a pointer.
	boxed map[*types.Var]bool
	// targets maps a branch to the loop, switch, select or labelled statement that it names.
	targets map[*ast.BranchStmt]ast.Stmt
	// repeated holds the labelled statements that a goto goes back to.
	repeated map[ast.Stmt]bool
	// scopes holds the function and the closures in it, by their bodies.
	scopes map[*ast.BlockStmt]*scope
	// sharedByIterations holds the variables of range loops that an older Go declares only once.
	sharedByIterations map[*types.Var]bool
}

// A scope is the body of a function, of a function literal, or of a range over a function, which is a closure too.
type scope struct {
	node   ast.Node
	parent *scope
	// function is the scope that a return or a defer in this one belongs to. The fields below exits are set only there.
	function *scope
	shared   []*types.Var
	// exits lists the branches and returns that leave the body of a range. Exit i has the number i+1.
	exits []ast.Stmt

	signature             *types.Signature
	defers, defersInALoop bool
	recovers              bool
	// list stands for the live.Defers of a function that defers in a loop.
	list *types.Var
}

func (s *scope) contains(pos token.Pos) bool {
	if loop, ok := s.node.(*ast.RangeStmt); ok && loop.X.Pos() <= pos && pos < loop.X.End() {
		return false
	}
	return s.parent == nil || s.node.Pos() <= pos && pos < s.node.End()
}

func survey(of instance) *analysis {
	a := &analysis{of, map[*types.Var]bool{}, map[*ast.BranchStmt]ast.Stmt{}, map[ast.Stmt]bool{}, map[*ast.BlockStmt]*scope{}, map[*types.Var]bool{}}
	body := a.FuncDecl().Body
	labels := map[types.Object]*ast.LabeledStmt{}
	for n := range ast.Preorder(body) {
		if stmt, ok := n.(*ast.LabeledStmt); ok {
			labels[a.Defs[stmt.Label]] = stmt
		}
	}
	a.surveyScope(a.newScope(nil, a.FuncDecl(), body, a.Signature()), body, nil, labels)
	for _, s := range a.scopes {
		// A deferred call may recover, and then the results must be right even if a compiled loop had them.
		for v := range s.function.signature.Results().Variables() {
			a.boxed[v] = a.boxed[v] || s.defers && v.Name() != ""
		}
	}
	return a
}

func (a *analysis) newScope(parent *scope, node ast.Node, body *ast.BlockStmt, sig *types.Signature) *scope {
	s := &scope{node: node, parent: parent, signature: sig}
	if s.function = s; sig == nil {
		s.function = parent.function
	}
	a.scopes[body] = s
	return s
}

// surveyScope walks a part of a scope, which lies within the nodes of outer.
func (a *analysis) surveyScope(s *scope, root ast.Node, outer []ast.Node, labels map[types.Object]*ast.LabeledStmt) {
	ast.PreorderStack(root, outer, func(n ast.Node, stack []ast.Node) bool {
		if v := a.local(a.Addressed(n, a.typeOf)); v != nil {
			a.boxed[v] = true
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			a.surveyScope(a.newScope(s, n, n.Body, a.TypeOf(n).(*types.Signature)), n.Body, nil, labels)
			return false
		case *ast.RangeStmt:
			if !is[*types.Signature](a.typeOf(n.X)) {
				break
			}
			a.surveyScope(s, n.X, stack, labels)
			body := a.newScope(s, n, n.Body, nil)
			for _, part := range []ast.Node{n.Key, n.Value, n.Body} {
				if part != nil {
					a.surveyScope(body, part, append(slices.Clip(stack), n), labels)
				}
			}
			return false
		case *ast.Ident:
			if v := a.local(n); v != nil {
				a.share(s, v, func(s *scope) bool { return s.contains(v.Pos()) })
			}
			s.recovers = s.recovers || a.Uses[n] == types.Universe.Lookup("recover")
		case *ast.BranchStmt:
			a.surveyBranch(s, n, a.target(n, stack, labels))
		case *ast.ReturnStmt:
			for inner := s; inner != s.function; inner = inner.parent {
				inner.exits = append(inner.exits, n)
			}
			for v := range s.function.signature.Results().Variables() {
				a.share(s, v, func(at *scope) bool { return at == s.function })
			}
		case *ast.DeferStmt:
			a.surveyDefer(s, n, stack)
		}
		return true
	})
}

// share has the closures from s outwards capture v, up to the scope that declares it.
func (a *analysis) share(s *scope, v *types.Var, declares func(*scope) bool) {
	for ; !declares(s); s = s.parent {
		if a.boxed[v] = true; !slices.Contains(s.shared, v) {
			s.shared = append(s.shared, v)
		}
	}
}

func (a *analysis) surveyBranch(s *scope, branch *ast.BranchStmt, target ast.Stmt) {
	a.targets[branch] = target
	if branch.Tok == token.GOTO && target.Pos() < branch.Pos() {
		a.repeated[target], s.function.defersInALoop = true, true
	}
	for ; s != s.function && target != s.node && !s.contains(target.Pos()); s = s.parent {
		s.exits = append(s.exits, branch)
	}
}

func (a *analysis) surveyDefer(s *scope, stmt *ast.DeferStmt, stack []ast.Node) {
	f := s.function
	if f.list == nil {
		f.list = types.NewVar(token.NoPos, nil, "", pointerType)
	}
	f.defers = true
	f.defersInALoop = f.defersInALoop || slices.ContainsFunc(stack, isLoop)
	a.share(s, f.list, func(at *scope) bool { return at == f })
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func (a *analysis) target(branch *ast.BranchStmt, stack []ast.Node, labels map[types.Object]*ast.LabeledStmt) ast.Stmt {
	switch {
	case branch.Tok == token.GOTO:
		return labels[a.Uses[branch.Label]]
	case branch.Label != nil:
		return labels[a.Uses[branch.Label]].Stmt
	}
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n.(ast.Stmt)
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch.Tok != token.CONTINUE {
				return n.(ast.Stmt)
			}
		}
	}
	return nil
}

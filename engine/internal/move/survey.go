package move

import (
	"errors"
	"unsafe"
)

var errUnsafe = errors.New("shares memory with a value of another type, through package unsafe")

// A survey is a walk that changes nothing. It finds the blocks of the roots that can be carried, and why others cannot.
type survey struct {
	*walk
	blocks
	obstacle error
}

// newSurvey returns one whose visitor adds blocks, and ends the walk of a root by calling refuse.
func newSurvey(g Graph, wants func(*plan) bool, visit func(*plan, unsafe.Pointer) bool) *survey {
	s := &survey{}
	s.walk = newWalk(g, wants, func(p *plan, at unsafe.Pointer) bool { return s.obstacle == nil && visit(p, at) })
	return s
}

func (s *survey) refuse(obstacle error) bool {
	s.obstacle = obstacle
	return false
}

// of returns an obstacle or nil for each root. It calls inspect after the walk of each.
func (s *survey) of(roots []Root, inspect func(Root)) []error {
	obstacles := make([]error, len(roots))
	for i, root := range roots {
		known := len(s.list)
		s.from(root)
		if inspect(root); s.obstacle != nil {
			// Another root may lead to what this one has seen, and so to the same obstacle.
			obstacles[i], s.obstacle, s.list = s.obstacle, nil, s.list[:known]
			s.forget()
		}
		s.keyed, s.synced = nil, nil
	}
	if s.seen = nil; !s.merge() {
		s.list = nil
		for i := range obstacles {
			obstacles[i] = errUnsafe
		}
	}
	return obstacles
}

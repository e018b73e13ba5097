package domain

import "strings"

// Shape is rock, paper or scissors.
type Shape string

// The three shapes.
const (
	Rock     Shape = "rock"
	Paper    Shape = "paper"
	Scissors Shape = "scissors"
)

// Shapes lists the shapes in their usual order.
var Shapes = [3]Shape{Rock, Paper, Scissors}

// Beats reports whether s wins a fight against other.
func (s Shape) Beats(other Shape) bool {
	switch s {
	case Rock:
		return other == Scissors
	case Paper:
		return other == Rock
	case Scissors:
		return other == Paper
	}
	return false
}

// ParseShape reads a shape in any letter case, with or without spaces around it.
func ParseShape(text string) (Shape, bool) {
	s := Shape(strings.ToLower(strings.TrimSpace(text)))
	return s, s == Rock || s == Paper || s == Scissors
}

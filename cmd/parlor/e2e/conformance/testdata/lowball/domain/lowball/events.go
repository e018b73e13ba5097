// Package lowball is the rules of Lowball: everyone picks a number in secret
// and may taunt the others, and the lowest number that only one player picked wins.
package lowball

import (
	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

var rules = match.Rules{Game: "lowball", MinPlayers: 2, MaxPlayers: 30}

// Kind describes the game's streams to the engine.
var Kind = match.NewKind(rules, newGame, domain.Blank[NumberPicked], domain.Blank[MatchFinished])

// NumberPicked is a player's only move. The number is secret until the end.
type NumberPicked struct {
	Player string `json:"player"`
	Number int    `json:"number"`
	Taunt  string `json:"-"`
}

// MatchFinished has no winner if nobody had a number to themselves.
type MatchFinished struct {
	Winner string `json:"winner,omitempty"`
}

// EventType implements domain.Event.
func (*NumberPicked) EventType() string { return "NumberPicked" }

// EventType implements domain.Event.
func (*MatchFinished) EventType() string { return "MatchFinished" }

// Vault keeps the taunt out of the log, so that it can be erased with its player.
func (e *NumberPicked) Vault() (string, map[string]*string) {
	return room.TextsOf(e.Player), map[string]*string{"taunt": &e.Taunt}
}

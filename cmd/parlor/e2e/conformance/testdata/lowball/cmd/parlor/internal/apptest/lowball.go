package apptest

import (
	"strconv"

	"parlor/domain/lowball"
)

const lowballTaunt = "Catch me if you can"

// Lowball has each seat pick a higher number than the one before, so the first seat wins.
var Lowball = register(Driver{
	Game:        lowball.Kind.Name,
	Players:     3,
	Create:      CreateMatch(Obj{"name": "Low stakes", "game": lowball.Kind.Name}),
	Seat:        JoinMatch,
	Start:       StartMatch,
	Moves:       lowballMoves,
	Secrets:     lowballSecrets,
	PlayerTexts: []string{lowballTaunt},
})

// lowballNumber is long, so that no page has it by chance.
func lowballNumber(seat int) int { return 987_651 + seat }

func lowballMoves(t *Table) (moves []Move) {
	t.T.Helper()
	for i, seat := range t.Seats {
		if Decode[lowball.View](t.Get(t.ViewPath, seat.Token)).MayPick {
			moves = append(moves, Move{Path: t.API("/pick"), By: seat, Body: Obj{"number": lowballNumber(i), "taunt": lowballTaunt}})
		}
	}
	return moves
}

func lowballSecrets(t *Table) (secrets []Secret) {
	for i, seat := range t.Seats {
		secrets = append(secrets, Secret{Text: strconv.Itoa(lowballNumber(i)), KnownTo: []string{seat.Token}})
	}
	return secrets
}

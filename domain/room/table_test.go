package room_test

import (
	"strconv"
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// BenchmarkTable reads a room of 100,000 people with ten results.
func BenchmarkTable(b *testing.B) {
	const people, matches = 100_000, 10
	r := room.New("0")
	r.Apply(&room.Opened{HostKey: matchtest.Host.Keys[0]}, matchtest.Noon)
	for i := range people {
		id := strconv.Itoa(i)
		r.Apply(&room.PlayerJoined{Player: id, Key: domain.KeyOf(id), Naming: room.Naming{Name: id}}, matchtest.Noon)
	}
	for m := range matches {
		result := &room.ResultRecorded{Match: strconv.Itoa(m), Gains: make([]room.Gain, 7+m)}
		for number := 1; number <= people; number++ {
			points := number % len(result.Gains)
			gain := &result.Gains[points]
			gain.Tally = room.Tally{Played: 1, Points: points}
			gain.People = append(gain.People, number)
		}
		r.Apply(result, matchtest.Noon)
		r.Apply(&room.RematchMade{Next: strconv.Itoa(m + 1)}, matchtest.Noon)
	}
	read := func(b *testing.B, viewer domain.Viewer, offset, rows int) {
		if table, err := r.Table(viewer, offset, 100); err != nil || len(table.People) != rows {
			b.Fatalf("%d rows, %v", len(table.People), err)
		}
	}
	b.Run("first read after a result", func(b *testing.B) {
		for b.Loop() {
			r.Apply(&room.ResultRecorded{Match: "0"}, matchtest.Noon)
			read(b, matchtest.Host, 0, 100)
		}
	})
	b.Run("last page", func(b *testing.B) {
		for b.Loop() {
			read(b, matchtest.Host, people-100, 100)
		}
	})
	b.Run("a player's", func(b *testing.B) {
		for b.Loop() {
			read(b, domain.Holder("0"), 0, room.TopPlaces+1)
		}
	})
}

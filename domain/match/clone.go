package match

// CopyFrom makes this match a copy of one that is in play, which has no roll and no result yet.
// The two then take in events apart from each other.
func (m *Match) CopyFrom(other *Match) {
	*m = *other
	m.Seats = make([]*Seat, len(other.Seats))
	m.seatByID = other.seatByID.Clone()
	seats := make([]Seat, len(other.Seats))
	for i, original := range other.Seats {
		seat := &seats[i]
		*seat = *original
		seat.match = m
		m.Seats[i] = seat
	}
}

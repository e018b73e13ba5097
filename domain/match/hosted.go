package match

import "parlor/domain"

// maxMoveEvents is more events than any move leads to.
const maxMoveEvents = 32

// Spares implements domain.Hosted.
func (m *Match) Spares(events []domain.Event) bool {
	for _, event := range events {
		switch event.(type) {
		case *MatchCreated, *LookSet, *LogoSet, *CrewAdded, *LinkMade, *TicketListed, *GuestReissued, *PlayerJoined, *NamesRuled:
			return false
		case *MatchStarted, *MatchCancelled, *TextsErased, *GuestErased, *PlayersRemoved, *SeatMoved, *TokenRotated, *CrewRevoked:
			return true
		}
	}
	return (m.Started() || m.ending != "") && len(events) <= maxMoveEvents
}

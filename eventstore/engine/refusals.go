package engine

import (
	"parlor/domain"
)

// The engine's own refusals.
var (
	ErrNoStream = domain.Refuse(domain.NotFound, "refusal.noSuchGame")
	// ErrAliasTaken is a drawn alias that collided. The same command draws another.
	ErrAliasTaken = domain.Refuse(domain.Unavailable, "refusal.codeTaken")

	errBusy        = domain.Refuse(domain.Unavailable, "refusal.busy")
	errStopped     = domain.Refuse(domain.Unavailable, "refusal.restarting")
	errNotSaved    = domain.Refuse(domain.Unavailable, "refusal.cannotSave")
	errTooManyOpen = domain.Refuse(domain.Unavailable, "refusal.openGamesQuota")
	errQuarantined = domain.Refuse(domain.Unavailable, "refusal.gameFaulted")
)

// The refusals of Bounds.
var (
	errRoomFull   = domain.Refuse(domain.Conflict, "refusal.roomQuota")
	errServerFull = domain.Refuse(domain.Unavailable, "refusal.seatQuota")
	errDayFull    = domain.Refuse(domain.Unavailable, "refusal.dailyQuota")
)

var errKeyReused = domain.Refuse(domain.Conflict, "api.idempotencyKeyReused")

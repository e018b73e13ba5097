package delivery

const FinishingType = finishingType

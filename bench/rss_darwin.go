package bench

const rssUnit = 1

<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * Counts the values at each place in the first records of JSON files, and keeps a few that stand for them all.
 *
 * @internal
 */
class JsonSampler
{
    /** @param string $limits Shape::JsonSampleLimits, in JSON */
    public static function start(string $limits): JsonSampler {}

    /** @param string $file Shape::JsonSampledFile, in JSON */
    public function begin(string $file): void {}

    /**
     * @param string $bytes the next of that file, or '' at its end
     *
     * @return ?bool whether it wants more; null if PHP must take the whole sample
     */
    public function add(string $bytes): ?bool {}

    /** Taken from that file. */
    public function rows(): int {}

    /** Of those rows. */
    public function bytes(): int {}

    /** The place of the records, in JSON. */
    public function places(): string {}
}

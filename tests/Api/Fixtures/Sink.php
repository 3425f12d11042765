<?php

declare(strict_types=1);

namespace Flow\Tests\Api\Fixtures;

/** Prose that mentions `@internal` marks nothing. */
final class Sink extends Basin implements Plumbing
{
    public const SIZES = ['small' => [1, 2]];

    /** @internal */
    public function __construct(
        public readonly ?Tap $tap = null,
        /** @internal */
        public int $pressure = 0,
    ) {}

    public static function of(array &$log, Tap $tap = Tap::hot, self ...$others): self
    {
        return new self($tap);
    }

    public function pipes(): Plumbing
    {
        return $this;
    }

    public function drain(): void {}
}

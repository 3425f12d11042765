<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Random\Engine\Mt19937;
use Random\Randomizer;

/** Seeded choices. The same seed gives the same case on every PHP version. */
final class Dice
{
    public const DEFAULT_SEEDS = 300;

    private readonly Randomizer $randomizer;

    public function __construct(int $seed)
    {
        $this->randomizer = new Randomizer(new Mt19937($seed));
    }

    public function between(int $low, int $high): int
    {
        return $this->randomizer->getInt($low, $high);
    }

    public function chance(int $percent): bool
    {
        return $this->between(1, 100) <= $percent;
    }

    public function pick(array $choices): mixed
    {
        return array_values($choices)[$this->between(0, count($choices) - 1)];
    }

    /** At least one of the choices and at most `$most`, in random order. */
    public function some(array $choices, int $most): array
    {
        return array_slice($this->randomizer->shuffleArray($choices), 0, $this->between(1, $most));
    }
}

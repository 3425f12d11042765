<?php

declare(strict_types=1);

namespace Flow\Tests\Types;

enum Suit: string
{
    case Hearts = 'h';
    case Spades = 's';
}

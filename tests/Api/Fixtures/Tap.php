<?php

declare(strict_types=1);

namespace Flow\Tests\Api\Fixtures;

enum Tap: string
{
    case hot = 'h';
}

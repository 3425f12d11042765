<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class Engine
{
    /** The version of the plans and answers that this build understands. */
    public static function planVersion(): int {}
}

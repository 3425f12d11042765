<?php

declare(strict_types=1);

namespace Flow\Native;

/** @internal */
class Engine
{
    /** The version of the plans and answers that this build understands. */
    public static function planVersion(): int {}

    /** Has `==`, `(array)` and var_export() go by what the __serialize() of this object of a PHP class gives. */
    public static function compareByValue(object $object): void {}
}

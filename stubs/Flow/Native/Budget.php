<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * The memory that the pipelines of one query share.
 *
 * @internal
 */
class Budget
{
    public static function of(int $bytes): Budget {}

    /** Sets what the query's steps in PHP hold. */
    public function holdInPhp(int $bytes): void {}

    /** The bytes that native steps hold. */
    public function kept(): int {}

    /** The same with the work in flight. */
    public function used(): int {}
}

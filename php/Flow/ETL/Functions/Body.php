<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\Types\Type;

/**
 * What a RowFunction does for the operand types that it was bound to.
 *
 * @internal
 */
final class Body
{
    /**
     * @param Type $returns optional only if the closure itself can give null
     * @param Closure $compute gives a physical value
     * @param ?list<ScalarFunction> $operands replacements, where the operands need further casts
     * @param bool $isTentative whether text that it cannot read gives null
     */
    public function __construct(
        public readonly Type $returns,
        public readonly Closure $compute,
        public readonly bool $canFail = false,
        public readonly ?array $operands = null,
        public readonly bool $isTentative = false,
    ) {}

    /** For a closure that gives a PHP value. */
    public static function ofValues(Type $returns, Closure $compute): self
    {
        return new self(
            $returns,
            static fn(mixed ...$arguments): mixed => Containers::physical($returns, $compute(...$arguments)),
            canFail: true,
        );
    }
}

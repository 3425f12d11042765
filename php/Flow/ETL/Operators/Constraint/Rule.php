<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Constraint;

/**
 * How a rule of `check()` is named in a reject or an error.
 *
 * @internal
 */
final readonly class Rule
{
    /** @param list<string> $columns those that it is known to read */
    public function __construct(
        public string $reason,
        public array $columns,
    ) {}

    /** @param list<self> $rules */
    public static function reasons(array $rules): string
    {
        return implode('; ', array_map(static fn(self $rule): string => $rule->reason, $rules));
    }
}

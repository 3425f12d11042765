<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\ETL\Planning\Optimizer\Rule;
use Flow\ETL\Planning\Optimizer\Rule\BuildOnSmallerSide;
use Flow\ETL\Planning\Optimizer\Rule\PassKeyFilters;
use Flow\ETL\Planning\Optimizer\Rule\ShareFrames;

/** The rules that plan joins by size, and leave the small inputs of tests alone unless they are told otherwise. */
final class JoinRules
{
    public const ALL = [ShareFrames::class, BuildOnSmallerSide::class, PassKeyFilters::class];

    /** The default optimizer, with those rules at work from so many rows on. */
    public static function from(int $rows): Optimizer
    {
        return new Optimizer(...array_map(static fn(Rule $rule): Rule => in_array($rule::class, self::ALL, true)
            ? new ($rule::class)($rows)
            : $rule, Optimizer::default()->rules()));
    }
}

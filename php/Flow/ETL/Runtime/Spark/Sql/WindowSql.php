<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Operators\Processor\WindowProcessor;

/** @internal */
final class WindowSql
{
    /** @throws Unsendable */
    public static function of(WindowProcessor $step, Scope $scope): string
    {
        throw new Unsendable("{$step->kind->value}() over {$scope->schema->count()} columns has no SQL");
    }
}

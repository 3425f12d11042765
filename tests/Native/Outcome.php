<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use PHPUnit\Framework\Assert;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/** Holds a native reader or writer to PHP's. */
final class Outcome
{
    /** @param Closure(Flow): mixed $job */
    public static function assertSame(Closure $job, int $morselRows, string $case): void
    {
        Assert::assertSame(
            self::of($job, data_frame(config_builder()->backend(new PhpBackend()))),
            self::of(
                $job,
                data_frame(config_builder()->backend(new RustBackend())->threads(3)->morselRows($morselRows)),
            ),
            $case,
        );
    }

    /** @param Closure(Flow): DataFrame $frame */
    public static function assertSameRows(Closure $frame, int $morselRows, string $case): void
    {
        $job = static function (Flow $flow) use ($frame): array {
            $rows = $frame($flow)->fetch();

            return [
                serialize($rows->schema()->normalize()),
                ...array_map(static fn($column) => serialize($column->physicals()), $rows->columnList()),
            ];
        };

        self::assertSame($job, $morselRows, $case);
    }

    private static function of(Closure $job, Flow $flow): mixed
    {
        try {
            return $job($flow);
        } catch (Exception $failure) {
            return [$failure::class, $failure->getMessage(), get_object_vars($failure)];
        }
    }
}

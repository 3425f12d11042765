<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Closure;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\ETL\Runtime\Spark\Cluster;
use Flow\ETL\Values\Rows;
use Flow\Tests\Parity\Plain;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\spark;

/** Compares whole frames on the cluster with local runs. */
abstract class FrameTestCase extends SessionTestCase
{
    protected static function cluster(): Cluster
    {
        return spark(self::address());
    }

    /** Small data would otherwise be broadcast and end in one task, where rows keep their order by chance. */
    protected static function shuffling(): ConfigBuilder
    {
        return self::config()->cluster(self::cluster()
            ->withSettings([
                'spark.sql.shuffle.partitions' => 3,
                'spark.sql.adaptive.enabled' => false,
                'spark.sql.autoBroadcastJoinThreshold' => -1,
                // Compiling code anew for each session is half the time of a small query.
                'spark.sql.codegen.wholeStage' => false,
                'spark.sql.codegen.factoryMode' => 'NO_CODEGEN',
            ]));
    }

    protected static function plan(DataFrame $frame, Trigger $trigger = Trigger::rows): string
    {
        return $frame->explain($trigger)->toString(Stage::execution);
    }

    /** But for sources that are sent up. */
    protected static function assertWhollySent(DataFrame $frame, Trigger $trigger = Trigger::rows): void
    {
        $plan = self::plan($frame, $trigger);

        self::assertStringContainsString('Runs: on the cluster', $plan);
        self::assertSame(substr_count($plan, 'Sent to the cluster'), substr_count($plan, 'Stays local'), $plan);
    }

    /** @param Closure(Flow): DataFrame $make */
    protected static function assertSameRows(
        Closure $make,
        ?ConfigBuilder $config = null,
        bool $rounds = false,
    ): DataFrame {
        $remote = $make(data_frame($config ?? self::shuffling()));
        [$expected, $actual] = [$make(self::flow())->fetch(), $remote->fetch()];

        self::assertSame($expected->schema()->toString(), $actual->schema()->toString());
        $plan = self::plan($remote);
        $pieces = static fn(Rows $rows): array => array_chunk(Plain::of($rows->toArray(), $rounds), 100);

        // In pieces, since PHPUnit takes minutes to show how long lists differ.
        foreach (array_map(null, $pieces($expected), $pieces($actual)) as [$local, $sent]) {
            self::assertSame($local, $sent, $plan);
        }

        return $remote;
    }
}

<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Planning\Logical\Trigger;

/** A small file that Spark cannot read is read here and sent up, which would pass for a scan of Spark's. */
abstract class FilesTestCase extends FrameTestCase
{
    protected static function assertNothingIsLocal(DataFrame $frame, Trigger $trigger = Trigger::rows): void
    {
        self::assertWhollySent($frame, $trigger);
        self::assertStringNotContainsString('Stays local', self::plan($frame, $trigger));
    }

    protected static function assertReadAlike(Closure $make): void
    {
        self::assertNothingIsLocal(self::assertSameRows($make));
    }
}

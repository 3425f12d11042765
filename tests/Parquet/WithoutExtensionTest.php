<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;

final class WithoutExtensionTest extends FlowTestCase
{
    public function test_the_error_names_the_extension(): void
    {
        if (extension_loaded('flow_php')) {
            self::markTestSkipped('Needs a PHP without the flow_php extension.');
        }

        self::assertFails(
            RuntimeException::class,
            ['Reading Parquet', 'flow_php extension is not loaded'],
            static fn() => from_parquet('f.parquet'),
        );
        self::assertFails(
            RuntimeException::class,
            ['Writing Parquet', 'flow_php extension is not loaded'],
            static fn() => to_parquet('f.parquet'),
        );
    }
}

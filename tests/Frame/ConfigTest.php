<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Rows;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\config;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\df;
use function Flow\ETL\DSL\flow_context;

final class ConfigTest extends FlowTestCase
{
    private array $environment = [];

    protected function setUp(): void
    {
        foreach (['FLOW_THREADS', 'FLOW_MAX_MEMORY'] as $name) {
            $this->environment[$name] = getenv($name);
            putenv($name);
        }
    }

    protected function tearDown(): void
    {
        foreach ($this->environment as $name => $value) {
            putenv($value === false ? $name : "{$name}={$value}");
        }

        parent::tearDown();
    }

    public function test_settings_reach_the_run_and_reset_restores_the_defaults(): void
    {
        $builder = self::config()->id('7')->name('nightly')->threads(3)->maxMemory('2KiB');
        $seen = null;
        df($builder)->read(new Numbers(1))->forEach(static function (Rows $_, FlowContext $context) use (&$seen): void {
            $seen = $context->config;
        });
        $reset = $builder->reset()->build();

        self::assertSame(['7', 'nightly', 3, 2048], [
            $seen->id(),
            $seen->name(),
            $seen->threads(),
            $seen->memoryBytes(),
        ]);
        self::assertSame(['flow_dataframe', 0], [$reset->name(), $reset->threads()]);
        self::assertInstanceOf(AdaptiveBackend::class, $reset->backend());
        self::assertNotSame(config()->id(), flow_context()->config->id());
    }

    public function test_the_environment_gives_defaults(): void
    {
        putenv('FLOW_THREADS=5');
        putenv('FLOW_MAX_MEMORY=64M');

        self::assertSame([5, 64_000_000], [config()->threads(), config()->memoryBytes()]);
        self::assertSame(1, config_builder()->threads(1)->build()->threads());
    }

    public function test_the_budget_follows_memory_limit(): void
    {
        $budget = static fn(string $limit) => (int) exec(implode(' ', array_map(escapeshellarg(...), [
            PHP_BINARY,
            '-d',
            "memory_limit={$limit}",
            '-r',
            'require $argv[1]; echo Flow\ETL\DSL\config()->memoryBytes();',
            __DIR__ . '/../../vendor/autoload.php',
        ])));

        self::assertSame([70_000_000, 1_000_000_000], [$budget('100000000'), $budget('-1')]);
    }

    public function test_bad_settings_are_named(): void
    {
        self::assertFails(InvalidArgumentException::class, 'threads()', static fn() => config_builder()->threads(-1));
        self::assertFails(
            InvalidArgumentException::class,
            'maxMemory()',
            static fn() => config_builder()->maxMemory(0),
        );
        putenv('FLOW_MAX_MEMORY=lots');
        self::assertFails(InvalidArgumentException::class, ['FLOW_MAX_MEMORY', '"lots"'], config(...));
        putenv('FLOW_THREADS=-2');
        self::assertFails(InvalidArgumentException::class, ['FLOW_THREADS', '"-2"'], config(...));
    }
}

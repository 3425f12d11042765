<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\Confined;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Formats;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;

final class OpenBasedirTest extends FlowTestCase
{
    public static function formats(): iterable
    {
        foreach (array_keys(Formats::all()) as $format) {
            yield $format => [$format];
        }
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_nothing_outside_is_read(string $format): void
    {
        $this->requireFormat($format);

        foreach (['outside', 'inside/own', 'inside/files', 'inside/folders'] as $folder) {
            $loader = Formats::all()[$format]->to($this->path("{$folder}/a.{$format}"));
            self::flow()
                ->read(from_array([['id' => 1]]))
                ->write($loader)
                ->run();
        }

        symlink($this->path("outside/a.{$format}"), $this->path("inside/files/b.{$format}"));
        symlink($this->path('outside'), $this->path('inside/folders/day=1'));
        symlink($this->path("inside/own/a.{$format}"), $this->path("inside/own/b.{$format}"));
        $refused = [
            "outside/a.{$format}" => "outside/a.{$format}",
            "outside/missing.{$format}" => "outside/missing.{$format}",
            "outside/*.{$format}" => 'outside',
            'outside' => 'outside',
            "inside/files/b.{$format}" => "inside/files/b.{$format}",
            'inside/files' => "inside/files/b.{$format}",
            'inside/folders' => 'inside/folders/day=1',
            "inside/folders/day=*/*.{$format}" => 'inside/folders/day=1',
        ];

        self::assertSame(
            ['2', ...array_map($this->refusal(...), array_values($refused))],
            $this->job('read', [$format, array_map($this->path(...), ['inside/own', ...array_keys($refused)])]),
        );
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_nothing_outside_is_written(string $format): void
    {
        $this->requireFormat($format);
        mkdir($this->path('outside'));
        mkdir($this->path('inside'));
        symlink($this->path('outside'), $this->path('inside/link'));
        $paths = array_map(fn(string $in): string => $this->path(
            "{$in}/a.{$format}",
        ), ['inside/new', 'outside', 'inside/link']);

        self::assertSame(
            ['1', $this->refusal('outside'), $this->refusal('inside/link')],
            $this->job('write', [$format, $paths]),
        );
        self::assertSame(['.', '..'], scandir($this->path('outside')));
    }

    public function test_spill_directory_outside_fails_only_a_run_that_spills(): void
    {
        mkdir($this->path('outside'));
        mkdir($this->path('inside'));

        self::assertSame(['10', $this->refusal('outside')], $this->job('sort', []));
        self::assertSame(['10', '100000'], $this->job('sort', [], temporary: 'inside'));
    }

    private function allowed(): string
    {
        return dirname(__DIR__, 2) . '/' . PATH_SEPARATOR . $this->path('inside');
    }

    private function job(string $method, array $arguments, string $temporary = 'outside'): array
    {
        $settings = ['open_basedir' => $this->allowed(), 'sys_temp_dir' => $this->path($temporary)];

        return explode("\n", Confined::call([BasedirJobs::class, $method], $arguments, $settings));
    }

    private function refusal(string $path): string
    {
        return (
            "Cannot use \"{$this->path($path)}\": it is, or links to, a place outside open_basedir "
            . "({$this->allowed()}). Use another path, or add this one to the setting."
        );
    }

    private function requireFormat(string $format): void
    {
        if ($format === 'parquet') {
            self::requireExtension();
        }
    }
}

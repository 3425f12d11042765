<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Layout\Listing\Listing as LibraryListing;
use Flow\ETL\IO\Layout\Listing\PathPattern;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Stores;
use Flow\Native\Listing;
use Random\Engine\Mt19937;
use Random\Randomizer;
use ValueError;

final class ListingTest extends NativeTestCase
{
    private const DIRECTORIES = [
        'a',
        'a.b',
        'a-b',
        'é',
        "\xe9",
        '_tmp',
        '.git',
        '_k=1',
        'k=1',
        'k=2',
        'k=',
        '=1',
        'k=a%2Fb%',
        '7=x',
        'j=1',
        'k=__HIVE_DEFAULT_PARTITION__',
        'k=%5F_HIVE_DEFAULT_PARTITION__',
        'k=__%48IVE_DEFAULT_PARTITION__',
        '[a]',
    ];

    private const FILES = [
        'a.csv',
        'A.CSV',
        'a.csv.gz',
        'b',
        'p',
        'é.csv',
        '_a.csv',
        '.a.csv',
        '_metadata',
        'k=.csv',
        'x_y_z.csv',
        ']',
        'a-0123456789abcdef.csv',
        'a-0123456789abcdee.csv.gz',
        'a-ffffffffffffffff0123456789abcdef.csv',
        'a-1.csv',
        'p00000.csv',
        'p00001.csv',
        'p00000-1123456789abcdef.csv',
        'p00001-1123456789abcdef.csv',
        'p00000-2123456789abcdef.csv',
        'p00002-3123456789abcdef.csv',
    ];

    private const SEGMENTS = [
        '*',
        '*',
        '**',
        '**',
        '***',
        '?',
        '??',
        'k=*',
        'k=1',
        '{k}',
        'k={j}',
        '*=*',
        'a',
        '[a]',
        '[!a]*',
        '[a-k]*',
        '[k-a]',
        '[]a]',
        '[^]]',
        '{a,k=?}',
        '{*.b,é}',
        '_*',
        '{',
        '[',
    ];

    private const NAMES = [
        '*',
        '*',
        '**',
        '*.csv',
        '**.csv',
        'a.csv',
        '{k}.csv',
        '{x}_{y}.csv',
        'p{part}.csv',
        '?.csv',
        '*.{csv,csv.gz}',
        '{a*,p}*{n}',
        '[]b]',
        '',
    ];

    public function test_both_walks_give_the_same_files_in_the_same_order(): void
    {
        $random = new Randomizer(new Mt19937(1));
        $pick = static fn(array $from): string => $from[$random->getInt(0, count($from) - 1)];
        $some = static fn(array $from): array => array_map(
            static fn(): string => $pick($from),
            array_fill(0, $random->getInt(0, 2), null),
        );

        for ($directory = 0; $directory < 40; $directory++) {
            $names = ['k=0', 'lake', ...$some(self::DIRECTORIES)];

            foreach (array_slice($random->shuffleArray(self::FILES), 0, 12) as $name) {
                $this->file(implode('/', [...$names, $name]), $name === 'p' ? 'PAR1' : '');
            }
        }

        $lake = $this->path('k=0/lake');
        symlink($lake, "{$lake}/loop");
        symlink($this->file('outside/a.csv', ''), "{$lake}/link.csv");
        symlink($this->path('outside'), "{$lake}/k=linked");
        symlink("{$lake}/nowhere", "{$lake}/broken.csv");
        $listed = 0;

        for ($case = 0; $case < 300; $case++) {
            $pattern = implode('/', [
                $pick([$lake, $lake, "{$lake}/../l*"]),
                ...$some(self::SEGMENTS),
                $pick(self::NAMES),
            ]);
            [$store, $path] = Stores::locate(new NativeLocalFilesystem(), Path::from($pattern));
            $options = [
                'extensions' => ($case % 3) === 0 ? [] : ['csv', 'csv.gz'],
                'signature' => ($case % 2) === 0 ? 'PAR1' : null,
            ];
            $walk = static function (?int $threads) use ($store, $path, $options): array {
                $listing = new LibraryListing(PathPattern::parse($path, $store, ...$options), $store, $threads);

                try {
                    return array_column($listing->all(), 'partitions', 'path');
                } catch (SourcePathException) {
                    return [];
                }
            };
            $expected = $walk(null);
            $listed += (int) ($expected !== []);

            self::assertSame($expected, $walk(2), $pattern);
            self::assertSame($expected, (new Listing($path->location(), $options))->files(), $pattern);
        }

        self::assertGreaterThan(100, $listed);
    }

    public function test_pruned_directory_is_not_entered(): void
    {
        $wanted = $this->file('lake/year=2024/country=PL/a.csv', '');
        $this->file('lake/year=2024/country=DE/a.csv', '');
        $this->file('lake/year=2024/b.csv', '');
        $this->file('secret/a.csv', '');
        symlink($this->path('secret'), $this->path('lake/year=2023'));
        $script = sprintf(
            '$all = new Flow\Native\Listing(%s); echo json_encode($all->files(["year" => 2024, "country" => ["PL"]])); $all->files();',
            var_export($this->path('lake'), true),
        );

        // open_basedir makes entering it an error.
        $output = $this->alone($script, ["open_basedir={$this->path('lake')}"]);

        self::assertStringStartsWith(json_encode([$wanted => ['year' => '2024', 'country' => 'PL']]), $output);
        self::assertStringContainsString('year=2023": it is outside open_basedir', $output);
    }

    public function test_many_stars_take_no_time_to_fail(): void
    {
        $this->file(str_repeat('a', 200), '');

        self::assertSame([], (new Listing($this->path(str_repeat('*a', 40) . 'b')))->files());
    }

    public function test_bad_arguments_are_named(): void
    {
        $this->file('k=1/a.csv', '');
        $root = $this->path();

        self::assertFails(
            ValueError::class,
            ['"extension"', 'extensions'],
            static fn() => new Listing($root, ['extension' => 'csv']),
        );
        self::assertFails(
            ValueError::class,
            'a list of strings',
            static fn() => new Listing($root, ['extensions' => 'csv']),
        );
        self::assertFails(ValueError::class, 'local paths only', static fn() => new Listing('s3://bucket/*'));
        self::assertFails(
            ValueError::class,
            'partition "k" must be',
            static fn() => (new Listing($root))->files(['k' => 1.5]),
        );
        self::assertFails(ValueError::class, 'partition "j"', static fn() => (new Listing($root))->files(['j' => 1]));
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\IO\Commit\StagingArea;
use Flow\Filesystem\Store\NewDirectories;
use WeakMap;

/**
 * The writes of this process. After a fatal error, such as a time limit, PHP runs no destructor, so they are
 * released from here.
 *
 * @internal
 */
final class OpenWrites
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    /** @var ?WeakMap<StagedWrite, true> */
    private static ?WeakMap $writes = null;

    /** @var array<string, array{StagingArea, ?NewDirectories, int|false}> by directory, with the owning process */
    private static array $areas = [];

    public static function add(StagedWrite $write): void
    {
        if (self::$writes === null) {
            /** @var WeakMap<StagedWrite, true> $writes */
            $writes = new WeakMap();
            self::$writes = $writes;
            register_shutdown_function(self::shutDown(...));
        }

        self::$writes[$write] = true;
    }

    /** @return list<StagedWrite> */
    public static function all(): array
    {
        $all = [];

        foreach (self::$writes ?? [] as $write => $_) {
            $all[] = $write;
        }

        return $all;
    }

    /** Out of memory, some versions of PHP free a write before shutdown, and without its destructor. */
    public static function watch(StagingArea $area, ?NewDirectories $directories): StagingArea
    {
        self::$areas[$area->directory] = [$area, $directories, getmypid()];

        return $area;
    }

    public static function unwatch(?StagingArea $area): void
    {
        unset(self::$areas[$area->directory ?? '']);
    }

    private static function removeOrphans(): void
    {
        $orphans = array_filter(self::$areas, static fn(array $watched): bool => $watched[2] === getmypid());

        foreach ($orphans as [$area]) {
            $area->remove();
        }

        foreach (array_reverse($orphans) as [, $directories]) {
            $directories?->removeEmpty();
        }
    }

    private static function shutDown(): void
    {
        if (((error_get_last()['type'] ?? 0) & self::FATAL) === 0) {
            return;
        }

        // This goes after the script's own shutdown functions, which may yet finish a write.
        register_shutdown_function(static function (): void {
            foreach (self::all() as $write) {
                $write->release();
            }

            self::removeOrphans();
        });
    }
}

<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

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
        });
    }
}

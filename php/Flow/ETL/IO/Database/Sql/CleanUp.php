<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;
use Exception;
use Throwable;

/** @internal */
final class CleanUp
{
    /**
     * Like `finally`, except that the work's failure is not hidden by one that it causes in the clean-up.
     *
     * @template T
     *
     * @param Closure(): T $work
     * @param Closure(bool): mixed $finish learns whether the work succeeded
     *
     * @return T
     */
    public static function after(Closure $work, Closure $finish): mixed
    {
        try {
            $result = $work();
        } catch (Throwable $failure) {
            try {
                $finish(false);
            } catch (Exception) {
                throw $failure;
            }

            throw $failure;
        }

        $finish(true);

        return $result;
    }
}

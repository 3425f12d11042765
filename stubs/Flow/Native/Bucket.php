<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * A client for one bucket of an object store. Only a build with the feature `object-stores` has this class.
 *
 * @internal
 */
class Bucket
{
    /**
     * Makes no request, and never throws.
     *
     * @param string $connection JSON
     */
    public static function connect(string $connection): Bucket {}

    /** What a plan knows it by. Null if it was refused, or belongs to the parent process. */
    public function id(): ?int {}

    /** Why it has no id. */
    public function refusal(): ?string {}

    /** @param string $operation JSON */
    public function start(string $operation): Transfer {}
}

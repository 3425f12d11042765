<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * Notes what stands at each place in some rows of XML, and keeps a few texts that stand for them all.
 *
 * @internal
 */
class XmlSampler
{
    /**
     * @param string $request Shape::XmlSampleRequest, in JSON
     * @param string $bytes from where a row can start
     *
     * @return ?string in JSON: the rows taken, their bytes, where they end, and their place; null if PHP must go on
     */
    public static function sample(string $request, string $bytes): ?string {}
}

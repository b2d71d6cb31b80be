//! A guest's memory, at addresses that the guest gave.

/// The memory that is exported as `memory`, if one is.
pub struct GuestMemory<'a>(pub Option<&'a mut [u8]>);

impl<'a> GuestMemory<'a> {
    /// An error is the cause, in words.
    pub fn into_region(self, start: u32, length: u32) -> Result<&'a mut [u8], String> {
        let bytes = self
            .0
            .ok_or("needs the module to export its memory as `memory`")?;
        let end = (start as usize).saturating_add(length as usize);
        bytes
            .get_mut(start as usize..end)
            .ok_or_else(|| format!("({length} bytes at {start}) lies outside the memory"))
    }

    pub fn region(&mut self, start: u32, length: u32) -> Result<&mut [u8], String> {
        GuestMemory(self.0.as_deref_mut()).into_region(start, length)
    }
}
